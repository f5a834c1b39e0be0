package travel;

public class Distances {
    interface MetricRoute { double kilometres(); }

    static class RoadAtlas {
        double milesBetween(String from, String to) { return 12.5 * Math.abs(from.compareTo(to)); }
    }

    /** Adapts the atlas, which only knows miles. */
    static class AtlasAdapter implements MetricRoute {
        private final RoadAtlas atlas;
        private final String from;
        private final String to;

        AtlasAdapter(RoadAtlas atlas, String from, String to) {
            this.atlas = atlas;
            this.from = from;
            this.to = to;
        }

        public double kilometres() { return atlas.milesBetween(from, to) * 1.609344; }
    }
}
