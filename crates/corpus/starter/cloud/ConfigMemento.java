package cloud;

/** The saved state of a service, kept so that a bad roll-out can be undone. */
final class ConfigMemento {
    private final String savedState;

    ConfigMemento(String state) {
        savedState = state;
    }

    String getSavedState() {
        return savedState;
    }
}
