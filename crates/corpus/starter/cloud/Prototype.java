package cloud;

/** A resource that can serve as the template of another. */
public interface Prototype extends Cloneable {
    Prototype copy();

    void setRegion(String region);
}
