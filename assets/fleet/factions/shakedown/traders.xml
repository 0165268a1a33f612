<?xml version="1.0" encoding="UTF-8"?>
<faction name="Free Hauliers">
 <colour r="0.85" g="0.55" b="0.12" />
</faction>
