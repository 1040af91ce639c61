import Commands

Pinctl.main()
