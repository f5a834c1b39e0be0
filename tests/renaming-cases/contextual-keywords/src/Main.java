// JLS 3.9 and 10.2: names that look like keywords, and declarations that look like something else.
public class Main {
    static int record = 1, sealed = 2, permits = 3, var = 4, module = 5, open = 6, to = 7, with = 8, when = 9, yield = 10;
    static int record(int record) { return record + sealed; }
    static int var() { var var = Main.var; return var; }
    static int yield(int exports) { return exports; }
    static class Brick { int length = 11; int mortar = 12; }
    static Brick stacked(Brick rows[][])[] { return rows[0]; }
    static class Wall { int Wall = 13; int Wall() { return Wall; } Wall() { Wall++; } }
    static int $price$ = 14, _spare_ = 15;
    static String both(boolean former, boolean latter) { return former + " " + latter; }

    public static void main(String... args) {
        int non = 20;
        System.out.println(record(record) + var() + module + open + to + with + when + Main.yield + Main.yield(permits) + (non - sealed));
        Brick single = new Brick(), course[] = {single}, courses[][] = {course};
        System.out.println(single.length + course.length + course[0].length + courses[0].length + stacked(courses)[0].mortar);
        System.out.println(new Wall().Wall() + $price$ + _spare_);
        int lesser = 1, greater = 2, Brick = 3;
        System.out.println((Brick) + lesser - (Brick) - greater);
        System.out.println(both(lesser < Brick, greater > Brick));
        for (Brick row[] : courses) System.out.println(row.length + row[0].length);
    }
}
