package east;

public class Elder {
    int purse = 1;
    String motto() { return "elder"; }
    private String secret() { return "hidden"; }
    public String recite() { return motto() + " " + secret(); }
}
