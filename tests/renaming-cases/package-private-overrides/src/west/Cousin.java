package west;

public class Cousin extends east.Elder {
    static int purse = 2;
    String motto() { return "cousin"; }
    public String reciteHere() { return motto(); }
    public int peek() {
        return new east.Elder() { int taken() { return purse + motto().length(); } }.taken();
    }
}
