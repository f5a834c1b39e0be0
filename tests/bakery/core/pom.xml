<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.bakery.stock</groupId>
    <artifactId>parent</artifactId>
    <version>1</version>
  </parent>
  <artifactId>core</artifactId>
</project>
