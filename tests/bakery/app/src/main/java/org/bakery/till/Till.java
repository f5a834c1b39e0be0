package org.bakery.till;

import java.util.ServiceLoader;
import javax.xml.parsers.DocumentBuilderFactory;
import org.bakery.pricing.Discount;
import org.bakery.stock.*;
import org.w3c.dom.Element;

public class Till {
    public static void main(String[] arguments) throws Exception {
        System.out.println(Shelf.caption("sign.txt") + ": " + Shelf.caption("labels/rye.txt"));
        Loaf loaf = Loaf.builder().cents(5).sliced(true).flour(new Flour(405)).topping("seeds").build();
        loaf.setCents(7);
        System.out.println(loaf.isSliced() + " " + loaf.getToppings() + " " + loaf.withFlour(new Flour(1700)).getFlour().isWholemeal());
        int total = loaf.toBuilder().cents(loaf.getCents() + 11).build().dozen();
        for (Discount discount : ServiceLoader.load(Discount.class)) total = discount.reduce(total);
        System.out.println(wired().render(total));
        if (arguments.length > 0) Shelf.caption(arguments[0]);
    }

    /** What a dependency injection framework does with its XML. */
    private static Receipt wired() throws Exception {
        var wiring = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(Till.class.getResourceAsStream("/wiring.xml"));
        Element bean = (Element) wiring.getDocumentElement().getFirstChild();
        Element property = (Element) bean.getFirstChild();
        Object made = Class.forName(bean.getAttribute("class")).getConstructor().newInstance();
        for (var method : made.getClass().getMethods()) {
            if (method.getName().equalsIgnoreCase(String.join("", "set", property.getAttribute("name")))) {
                method.invoke(made, property.getAttribute("value"));
            }
        }
        return (Receipt) made;
    }
}
