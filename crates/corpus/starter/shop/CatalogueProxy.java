package shop;

/** Stands in for the catalogue, which is loaded only when somebody searches. */
public class CatalogueProxy implements Catalogue {
    private final String file;
    private DiskCatalogue real;

    public CatalogueProxy(String file) {
        this.file = file;
    }

    @Override
    public Product find(String code) {
        if (real == null) {
            real = new DiskCatalogue(file);
        }
        return real.find(code);
    }
}
