from blogtrawl.crawler.cli import main

raise SystemExit(main())
