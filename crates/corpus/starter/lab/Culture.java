package lab;

class Strain implements Cloneable {
    int generation;

    @Override
    protected Object clone() throws CloneNotSupportedException {
        return super.clone();
    }
}

public class Culture {
    public static void main(String[] args) throws CloneNotSupportedException {
        Strain prototype = new Strain();
        for (int dish = 1; dish <= 3; dish++) {
            Strain daughter = (Strain) prototype.clone();
            daughter.generation++;
            System.out.println("Cloned the prototype into dish " + dish);
        }
    }
}
