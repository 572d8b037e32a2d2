<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="checkout" tests="2" failures="1">
  <testcase classname="cart.CheckoutTest" name="adds_tax" time="0.004"/>
  <testcase classname="cart.CheckoutTest" name="rounds_total" time="0.007">
    <failure message="expected 9.99, got 10.00"/>
  </testcase>
</testsuite>
