// Every option of a figure, written as in request_options.inc.

OPTION((std::string), title, .name = "title", .valueName = "TEXT", .help = "The figure's title", .label = "Title",
       .hint = "the method and the file")
OPTION((bool), noTitle, .name = "no-title", .help = "Leaves the title out", .label = "No title")
OPTION((bool), letters, .name = "letters", .help = "Marks the panels (a), (b) and so on",
       .label = "Mark the panels (a), (b) …")
OPTION((Setting<Word<"auto|none|top-left|top-right|bottom-left|bottom-right">>), legend, .name = "legend",
       .valueName = "PLACE", .help = "Where the legend goes", .label = "Legend")
OPTION((Setting<Choice<View, "auto|curves|map|separate">>), view, .name = "view", .valueName = "VIEW",
       .help = "Whatever suits the axes, curves, a colour map, or a panel for each profile", .label = "View",
       .aboveFigure = ~only(Fmap, Field))
OPTION((Setting<Word<"auto|F|t|score|effect|se|eta2|logp|tfce|cluster|design">>), show, .name = "show", .valueName = "MAP",
       .help = "The map to draw (by default t or F), or the design matrix", .label = "Show", .analyses = only(Fmap),
       .aboveFigure = only(Fmap))
OPTION((Setting<ThresholdTest>), threshold, .name = "threshold", .valueName = "TEST",
       .help = "Colours only the voxels that pass: F>5, |t|>3, p<0.001, q<0.05, or p_fwe, p_cluster or p_tfce<0.05",
       .label = "Threshold", .suggestions = "none|F>5|p<0.05|p<0.001|q<0.05|p_fwe<0.05|p_cluster<0.05|p_tfce<0.05",
       .analyses = only(Fmap), .aboveFigure = only(Fmap))
OPTION((Setting<SliceList>), slices, .name = "slices", .valueName = "AXIS[=VALUES]",
       .help = "A montage: z for slices through what passes, or such as z=-10,0,10", .label = "Slices",
       .suggestions = "none|z|y|x", .analyses = only(Fmap), .aboveFigure = only(Fmap))
OPTION((bool), stipple, .name = "stipple", .help = "Colours every voxel, by default by its effect, and dots those that pass",
       .label = "Stipple", .analyses = only(Fmap), .aboveFigure = only(Fmap))
OPTION((Setting<Coordinates>), at, .name = "at", .valueName = "AXIS=VALUES",
       .help = "The coordinates to draw, such as z=-8,-30 or \"time=3600 z=-8\"", .label = "At",
       .hint = "such as z=-8,-30", .aboveFigure = ~only(Fmap))
OPTION((Setting<Slope>), slope, .name = "slope", .valueName = "SLOPE",
       .help = "Draws a power law, such as -5/3; in the window, drag it", .label = "Slope",
       .suggestions = "none|-5/3|-3", .analyses = only(Spectrum), .aboveFigure = only(Spectrum))
OPTION((bool), premultiplied, .name = "premultiplied",
       .help = "Draws wavenumber × density, so that equal areas are equal variance", .label = "Premultiplied",
       .analyses = only(Spectrum), .aboveFigure = only(Spectrum))
OPTION((Setting<PanelLimits>), limits, .name = "limits", .valueName = "LOW:HIGH",
       .help = "The ends of the colour scale (default: from the data)", .label = "Colour limits",
       .hint = "such as -1:1", .aboveFigure = only(Field))
OPTION((bool), log, .name = "log", .help = "Draws the values on a log scale", .label = "Log",
       .analyses = only(Histogram, Field), .aboveFigure = only(Histogram, Field))
OPTION((Setting<Word<"auto|viridis|inferno|cividis|blue-red|cold-hot|grey">>), colours, .name = "colours", .valueName = "MAP",
       .help = "The colour map", .label = "Colour map")
OPTION((Setting<PanelLabels>), xLabel, .name = "xlabel", .valueName = "TEXT",
       .help = "The label of the horizontal axes; a;b;c gives one for each panel", .label = "Horizontal label",
       .hint = "one for all panels, or a; b; c")
OPTION((Setting<PanelLabels>), yLabel, .name = "ylabel", .valueName = "TEXT",
       .help = "The label of the vertical axes, likewise", .label = "Vertical label",
       .hint = "one for all panels, or a; b; c")
OPTION((Setting<PanelLimits>), xLimits, .name = "xlim", .valueName = "LOW:HIGH",
       .help = "The ends of the horizontal axes, in the data's units; a;b;c gives them for each panel",
       .label = "Horizontal limits", .hint = "such as 0:5e-5, or 19:20; 0:5e-5")
OPTION((Setting<PanelLimits>), yLimits, .name = "ylim", .valueName = "LOW:HIGH",
       .help = "The ends of the vertical axes, likewise", .label = "Vertical limits", .hint = "such as -40:0")
OPTION((Setting<FigureSize>), size, .name = "size", .valueName = "WxH", .help = "The figure's size in inches",
       .label = "Exported size", .hint = "in inches, such as 7x4")
OPTION((Setting<FontSize>), fontSize, .name = "font-size", .valueName = "POINTS",
       .help = "Of labels, with lines in proportion (default: 10, or down to 6 in a small figure)",
       .label = "Exported text", .hint = "10 points; less in a small figure")
OPTION((Setting<WholeNumber<30, 1200, 150>>), dpi, .name = "dpi", .valueName = "N",
       .help = "The resolution of a PNG (default: 150)", .label = "PNG resolution", .hint = "150 dots per inch")
