package lab;

import java.util.List;

class SequencingFacade implements AutoCloseable {
    private Trimmer trimmer;
    private Aligner aligner;
    private VariantCaller caller;

    SequencingFacade(String genome) {
        trimmer = new Trimmer(20);
        aligner = new Aligner(genome);
        caller = new VariantCaller(genome);
    }

    /** Hides the whole pipeline behind one question. */
    List<Variant> variantsIn(Reads reads) {
        return caller.call(aligner.align(trimmer.trim(reads)));
    }

    @Override
    public void close() {
        aligner.unloadIndex();
        caller.flush();
    }
}
