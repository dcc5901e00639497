// Every option of a figure, written as in request_options.inc.

OPTION((std::string), title, .name = "title", .valueName = "TEXT",
       .help = "The figure's title. Typed labels take TeX between dollars, such as $\\overline{w'T'}$", .label = "Title",
       .hint = "the method and the file")
OPTION((bool), noTitle, .name = "no-title", .help = "Leaves the title out", .label = "No title")
OPTION((bool), letters, .name = "letters", .help = "Marks the panels (a), (b) and so on",
       .label = "Mark the panels (a), (b) …")
OPTION((Setting<Word<"auto|none|top-left|top-right|bottom-left|bottom-right">>), legend, .name = "legend",
       .valueName = "PLACE", .help = "Where the legend goes", .label = "Legend")
OPTION((Setting<Choice<View, "auto|curves|map|separate|together">>), view, .name = "view", .valueName = "VIEW",
       .help = "Whatever suits the axes, curves, a colour map, a panel for each quantity, or one for all", .label = "View",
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
       .hint = "such as z=-8,-30", .aboveFigure = ~only(Fmap, Field))
OPTION((Setting<Slope>), slope, .name = "slope", .valueName = "SLOPE",
       .help = "Draws a power law, such as -5/3; in the window, drag it", .label = "Slope",
       .suggestions = "none|-5/3|-3", .analyses = only(Spectrum), .aboveFigure = only(Spectrum))
OPTION((bool), premultiplied, .name = "premultiplied",
       .help = "Draws wavenumber × density, so that equal areas are equal variance", .label = "Premultiplied",
       .analyses = only(Spectrum), .aboveFigure = only(Spectrum))
OPTION((Setting<PanelLimits>), limits, .name = "limits", .valueName = "LOW:HIGH",
       .help = "The ends of the colour scale (default: from the data)", .label = "Colour limits",
       .hint = "such as -1:1", .place = Custom)
OPTION((Setting<Choice<LimitsFrom, "auto|slice|whole">>), limitsFrom, .name = "limits-from", .valueName = "PART",
       .help = "What the colours of the horizontal slice span: that slice, or the whole field",
       .label = "Colours span", .analyses = only(Field), .aboveFigure = only(Field))
OPTION((bool), log, .name = "log", .help = "Draws the values on a log scale", .label = "Log",
       .analyses = only(Histogram, Field), .aboveFigure = only(Histogram, Field))
OPTION((Setting<Word<"auto|viridis|inferno|cividis|thermal|haline|deep|dense|speed|ice|blue-red|balance|cold-hot|grey">>),
       colours, .name = "colours", .valueName = "MAP", .help = "The colour map", .label = "Colour map",
       .aboveFigure = only(Field))
OPTION((bool), noCoasts, .name = "no-coasts", .help = "Leaves the coastlines out of maps", .label = "No coastlines",
       .analyses = only(Field, Profile, Modes, Fmap))
OPTION((bool), rangeBand, .name = "range-band", .help = "Shades between the minimum and the maximum of --stats",
       .label = "Shade between minimum and maximum", .analyses = only(Profile))
OPTION((Setting<PathCorners>), line, .name = "line", .valueName = "X,Y:X,Y", .help = "Draws a section's path on the map",
       .analyses = only(Field), .place = Nowhere)
OPTION((Setting<WholeNumber<1, 12>>), across, .name = "across", .valueName = "N", .help = "How many panels stand side by side",
       .label = "Panels side by side", .hint = "up to 4")
OPTION((Setting<PanelLabels>), panelTitles, .name = "panel-titles", .valueName = "TEXT",
       .help = "The titles of the panels, as a;b;c", .label = "Panel title", .place = Custom)
OPTION((Setting<PanelLabels>), xLabel, .name = "xlabel", .valueName = "TEXT",
       .help = "The label of the horizontal axes; a;b;c gives one for each panel", .label = "Horizontal label",
       .place = Custom)
OPTION((Setting<PanelLabels>), yLabel, .name = "ylabel", .valueName = "TEXT",
       .help = "The label of the vertical axes, likewise", .label = "Vertical label", .place = Custom)
OPTION((Setting<PanelLabels>), colourLabel, .name = "colour-label", .valueName = "TEXT",
       .help = "The label of the colour bars, likewise", .label = "Colour label", .place = Custom)
OPTION((Setting<PanelLimits>), xLimits, .name = "xlim", .valueName = "LOW:HIGH",
       .help = "The ends of the horizontal axes, in the data's units; a;b;c gives them for each panel",
       .label = "Horizontal limits", .place = Custom)
OPTION((Setting<PanelLimits>), yLimits, .name = "ylim", .valueName = "LOW:HIGH",
       .help = "The ends of the vertical axes, likewise", .label = "Vertical limits", .place = Custom)
OPTION((Setting<PanelZooms>), zoom, .name = "zoom", .valueName = "LOW:HIGH,LOW:HIGH",
       .help = "The part of each panel that is shown, as the window saves it", .place = Nowhere)
OPTION((Setting<CurveEntries>), curveNames, .name = "curve-names", .valueName = "CURVE=TEXT",
       .help = "Other names in the legend, such as \"tke=$k$; T=Temperature\"", .label = "Name", .place = Custom)
OPTION((Setting<CurveEntries>), curveColours, .name = "curve-colours", .valueName = "CURVE=#RRGGBB",
       .help = "The colours of curves, likewise", .label = "Colour", .place = Custom)
OPTION((Setting<CurveEntries>), curveStyles, .name = "curve-styles", .valueName = "CURVE=STYLE",
       .help = "solid, dashed, dotted, dash-dot or points, likewise", .label = "Style", .place = Custom)
OPTION((Setting<CurveEntries>), share, .name = "share", .valueName = "QUANTITY=N",
       .help = "Quantities with the same number share a panel, such as \"T=1; u=2; v=2\"", .label = "Panel",
       .place = Custom)
OPTION((Setting<FigureSize>), size, .name = "size", .valueName = "WxH", .help = "The figure's size in inches",
       .label = "Exported size", .hint = "in inches, such as 7x4")
OPTION((Setting<FontSize>), fontSize, .name = "font-size", .valueName = "POINTS",
       .help = "Of labels, with lines in proportion (default: 10, or down to 6 in a small figure)",
       .label = "Exported text", .hint = "10 points; less in a small figure")
OPTION((Setting<WholeNumber<30, 1200, 150>>), dpi, .name = "dpi", .valueName = "N",
       .help = "The resolution of a PNG (default: 150)", .label = "PNG resolution", .hint = "150 dots per inch")
OPTION((bool), csvUnits, .name = "csv-units", .help = "Adds units to the headings of a CSV table, as T [K]",
       .label = "CSV headings have units", .analyses = ~only(Field))
OPTION((bool), csvDates, .name = "csv-dates", .help = "Writes the times of a CSV table as dates, where the file has them",
       .label = "CSV times are dates", .analyses = ~only(Field))
