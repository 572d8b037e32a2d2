<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="checkout" tests="2" failures="0">
  <testcase classname="cart.CheckoutTest" name="rounds_total" time="0.006"/>
  <testcase classname="cart.RefundTest" name="returns_tax" time="0.003"/>
</testsuite>
