import java.lang.annotation.*;
import java.util.*;

// JLS 9.6 and 9.7: shorthand and containers need `value`, and an element may share its name with a constant.
public class Main {
    static final int retries = 3;
    enum Urgency { HIGH }
    @Retention(RetentionPolicy.RUNTIME) @interface Owner { String value(); int deskNumber() default FLOOR; int FLOOR = 2; }
    @Retention(RetentionPolicy.RUNTIME) @Repeatable(Chores.class)
    @interface Chore {
        int retries() default retries;
        Owner[] owners() default @Owner("nobody");
        Urgency urgency() default Urgency.HIGH;
        Class<? extends Mop> utensil() default Mop.class;
    }
    @Retention(RetentionPolicy.RUNTIME) @interface Chores { Chore[] value(); }
    @Target({ElementType.TYPE_USE, ElementType.TYPE_PARAMETER}) @interface Clean { int rinses() default 0; }
    static class Mop { class Head {} }

    @Chore(retries = retries + 1, owners = {@Owner(value = "ann", deskNumber = Owner.FLOOR + retries), @Main.Owner("bob")})
    @Chore
    static class Kitchen<@Clean Tile> {
        java.util.@Clean(rinses = retries) List<@Clean ? extends @Clean Mop> mops;
        Mop.@Clean Head @Clean(rinses = 1) [] heads;
        void sweep(@Clean Kitchen<Tile> this, @Clean Mop @Clean ... spares) throws @Clean RuntimeException { Object made = (@Clean Object) new @Clean Mop(); }
    }
    static class Forged implements Owner {
        public String value() { return "forged"; }
        public int deskNumber() { return FLOOR; }
        public Class<? extends Annotation> annotationType() { return Owner.class; }
    }

    public static void main(String[] args) {
        for (Chore chore : Kitchen.class.getAnnotationsByType(Chore.class)) {
            System.out.println(chore.retries() + chore.owners()[0].value() + chore.owners()[0].deskNumber() + chore.urgency() + (chore.utensil() == Mop.class));
        }
        Owner forged = new Forged();
        System.out.println(forged.value() + forged.deskNumber() + Kitchen.class.getAnnotation(Chores.class).value().length);
    }
}
