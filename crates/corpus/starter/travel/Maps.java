package travel;

public class Maps {
    abstract static class Tile {
        abstract byte[] pixels();

        abstract int zoom();
    }

    static class DownloadedTile extends Tile {
        private final int zoom;
        private final byte[] pixels = new byte[256 * 256];

        DownloadedTile(int zoom) { this.zoom = zoom; }

        byte[] pixels() { return pixels; }

        int zoom() { return zoom; }
    }

    /** A virtual proxy: it answers cheap questions itself. */
    static class TileProxy extends Tile {
        private final int zoom;
        private Tile downloaded;

        TileProxy(int zoom) { this.zoom = zoom; }

        synchronized byte[] pixels() {
            if (downloaded == null) {
                downloaded = new DownloadedTile(zoom);
            }
            return downloaded.pixels();
        }

        int zoom() { return zoom; }
    }
}
