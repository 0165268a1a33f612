<?xml version="1.0" encoding="UTF-8"?>
<trail name="torch wake">
 <shader>shakedown/flame.frag</shader>
 <thickness>5.5</thickness>
 <ttl>0.8</ttl>
 <accel_mod>0.4</accel_mod>
 <accel_base>40</accel_base>
 <idle r="1" g="0.6" b="0.3" a="0.14" scale="0.7" />
 <glow r="1" g="0.58" b="0.2" a="0.85" />
 <afterburn r="1" g="0.6" b="0.25" a="0.95" scale="1.6" />
</trail>
