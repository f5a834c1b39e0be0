// JLS 8.8.7.1, 15.8.4, 15.9 and 15.11.2: names that are looked up in the qualifier's type.
public class Main {
    static class Engine {
        int power = 1;
        String hum() { return "engine"; }
        class Piston { int stroke = power; Piston() {} <T> Piston(T oil) { stroke = 40; } }
    }
    static class Piston { int stroke = -1; }
    interface Loud { default String hum() { return "loud"; } }
    interface Soft { default String hum() { return "soft"; } }
    static class Turbo extends Engine implements Loud, Soft {
        int power = 2;
        public String hum() { return Loud.super.hum() + Soft.super.hum() + super.hum(); }
        class Valve {
            int power = 3;
            Valve(Turbo Turbo.this) {}
            String listen(Valve this) {
                return power + " " + Turbo.this.power + " " + Turbo.super.power + " " + ((Engine) Turbo.this).power + Turbo.super.hum() + hum();
            }
        }
    }
    static class Spare extends Engine.Piston {
        Spare(Engine engine) { engine.super(); }
        Spare(Turbo turbo, String oil) { turbo.<String>super(oil); }
    }

    public static void main(String[] args) {
        Turbo turbo = new Turbo();
        System.out.println(turbo.new Valve().listen());
        System.out.println(turbo.new Piston().stroke + " " + new Piston().stroke + " " + new Spare(turbo).stroke + " " + new Spare(turbo, "").stroke);
        System.out.println(turbo.new Piston() { int doubled() { return stroke * 2; } }.doubled());
    }
}
