-- The site that points to this URL as its feed: by a page's link, by its feed's redirect, or as its feed's next page.
ALTER TABLE urls ADD COLUMN feed_of TEXT;
