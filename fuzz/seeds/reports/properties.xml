<testsuite name="s">
  <properties>
    <property name="java.version" value="17"/>
    <property name="line.separator" value="&#10;"/>
    <property name="user.dir" value="/ci"/>
    <property name="user.name" value="ci" />
  </properties>
  <testcase classname="c" name="t"/>
  <testcase classname="c" name="t"/>
</testsuite>
