package shop;

interface GoodsVisitor {
    long visit(Book book);

    long visit(Wine wine);
}

interface Goods {
    long accept(GoodsVisitor visitor);
}

class Book implements Goods {
    public long accept(GoodsVisitor visitor) { return visitor.visit(this); }
}

class Wine implements Goods {
    int bottles = 6;

    public long accept(GoodsVisitor visitor) { return visitor.visit(this); }
}

/** Works out duty without adding a method to every kind of goods. */
public class Customs implements GoodsVisitor {
    public long visit(Book book) { return 0; }

    public long visit(Wine wine) { return 220L * wine.bottles; }
}
