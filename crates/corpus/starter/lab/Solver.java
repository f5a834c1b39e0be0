package lab;

public class Solver {
    public interface Memento {}

    private static class SavedState implements Memento {
        double[] estimate;
        int iteration;
    }

    private double[] estimate = new double[3];
    private int iteration;

    public void improve(int axis, double step) {
        estimate[axis] += step;
        iteration++;
    }

    public Memento checkpoint() {
        SavedState state = new SavedState();
        state.estimate = estimate.clone();
        state.iteration = iteration;
        return state;
    }

    /** Goes back to a checkpoint after the search has diverged. */
    public void restore(Memento memento) {
        SavedState state = (SavedState) memento;
        estimate = state.estimate.clone();
        iteration = state.iteration;
    }
}
