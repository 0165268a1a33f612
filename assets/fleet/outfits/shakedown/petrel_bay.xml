<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Petrel Bay">
 <general>
  <slot>weapon</slot>
  <size>large</size>
  <mass>420</mass>
  <cpu>-110</cpu>
  <price>660000</price>
  <description>Berths, fuel and a catapult for three Petrels.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="fighter bay" secondary="1">
  <ship>Petrel</ship>
  <amount>3</amount>
  <ship_mass>110</ship_mass>
  <delay>1.6</delay>
  <reload_time>20</reload_time>
 </specific>
</outfit>
