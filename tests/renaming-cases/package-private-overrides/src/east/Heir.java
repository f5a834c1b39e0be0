package east;

public class Heir extends west.Cousin {
    String motto() { return "heir"; }
    String secret() { return "told"; }
}
