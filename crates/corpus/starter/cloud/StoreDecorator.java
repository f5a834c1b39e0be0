package cloud;

/** The base of decorators that add compression, encryption or metrics to a store. */
public abstract class StoreDecorator implements BlobStore {
    protected BlobStore decorated;

    protected StoreDecorator(BlobStore decorated) {
        this.decorated = decorated;
    }

    public void put(String key, byte[] data) {
        decorated.put(key, data);
    }

    public byte[] get(String key) {
        return decorated.get(key);
    }

    public void delete(String key) {
        decorated.delete(key);
    }
}
