<?xml version="1.0" encoding="UTF-8"?>
<faction name="Pilots' Guild">
 <colour r="0.1" g="0.45" b="0.75" />
</faction>
