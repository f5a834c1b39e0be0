package lab;

/** A leaf of a molecule. Mass, charge and formula are computed by visitors. */
public class Atom extends Fragment {
    private final String symbol;

    public Atom(String symbol) {
        this.symbol = symbol;
    }

    public String symbol() {
        return symbol;
    }

    @Override
    public void accept(FragmentVisitor visitor) {
        visitor.visit(this);
    }
}
