"""Drawing what moves or stands in a level."""
