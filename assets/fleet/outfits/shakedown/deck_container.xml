<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Deck Container">
 <general>
  <slot>structure</slot>
  <size>medium</size>
  <mass>22</mass>
  <price>20000</price>
  <description>More hold, bolted on outside.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="modification">
  <cargo>60</cargo>
 </specific>
</outfit>
