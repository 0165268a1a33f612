<?xml version="1.0" encoding="UTF-8"?>
<trail name="wide ion wake" inherits="ion wake">
 <thickness>6</thickness>
 <ttl>1.1</ttl>
 <accel_base>70</accel_base>
</trail>
