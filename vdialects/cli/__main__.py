from vdialects.cli.main import main

raise SystemExit(main())
