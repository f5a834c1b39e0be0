package media;

public abstract class Layer {
    double opacity = 1;

    Layer() {}

    Layer(Layer original) {
        opacity = original.opacity;
    }

    public abstract Layer duplicate();
}

class Caption extends Layer {
    String text = "";

    Caption() {}

    private Caption(Caption original) {
        super(original);
        text = original.text;
    }

    @Override
    public Layer duplicate() {
        return new Caption(this);
    }
}
