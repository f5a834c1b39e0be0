package game;

// Decorates a weapon with fire damage.
public class FlamingDecorator extends WeaponDecorator {
    public FlamingDecorator(Weapon decorated) {
        super(decorated);
    }

    @Override
    public void strike(Monster target) {
        super.strike(target);
        target.burn(3);
    }

    @Override
    public String name() {
        return "flaming " + super.name();
    }
}
