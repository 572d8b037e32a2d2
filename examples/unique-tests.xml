<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="checkout" tests="3" failures="1" skipped="1">
  <testcase classname="cart.CheckoutTest" name="adds_tax" time="0.004"/>
  <testcase classname="cart.CheckoutTest" name="rejects_expired_coupon" time="0.012">
    <failure message="the coupon was accepted"/>
  </testcase>
  <testcase classname="cart.RefundTest" name="adds_tax" time="0">
    <skipped message="needs the payment sandbox"/>
  </testcase>
</testsuite>
