from dsp_opt.tool import main

main()
