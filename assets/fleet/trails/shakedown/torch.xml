<?xml version="1.0" encoding="UTF-8"?>
<trail name="torch wake" inherits="ion wake">
 <shader>trail/flame.frag</shader>
 <thickness>5.5</thickness>
 <ttl>0.8</ttl>
 <idle r="1" g="0.6" b="0.3" />
 <glow r="1" g="0.58" b="0.2" />
</trail>
