<wiring><bean class="org.bakery.till.Receipt"><property name="footer" value="Thank you"/></bean></wiring>
