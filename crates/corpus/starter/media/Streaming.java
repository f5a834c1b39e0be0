package media;

interface Film {
    void play(int viewerAge);
}

class RealFilm implements Film {
    public void play(int viewerAge) {
        System.out.println("Now playing");
    }
}

// A protection proxy.
class RatedFilmProxy implements Film {
    private final RealFilm film = new RealFilm();

    public void play(int viewerAge) {
        if (viewerAge < 16) {
            throw new SecurityException("rated 16");
        }
        film.play(viewerAge);
    }
}

public class Streaming {
    public static void main(String[] args) {
        Film film = new RatedFilmProxy();
        film.play(30);
    }
}
