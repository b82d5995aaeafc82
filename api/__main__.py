from blogtrawl.crawler.cli.main import main

raise SystemExit(main())
