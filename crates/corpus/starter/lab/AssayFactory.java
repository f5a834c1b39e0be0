package lab;

class AssayFactory implements AssayCreator {
    /** Picks the cheapest assay that is sensitive enough. */
    @Override
    public Assay createAssay(double nanogramsPerMillilitre) {
        Assay assay;
        if (nanogramsPerMillilitre < 1) {
            assay = new Fluorescence();
        } else {
            assay = new Colorimetry();
        }
        assay.calibrate();
        return assay;
    }
}
