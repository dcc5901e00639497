// Every option of a request: its type, its member of Request, and then the members of Option. An entry gives the option
// its flag, its key in recipes, its check and its control in the window.

// What to analyse.
OPTION((Names), quantities, .name = "variable", .letter = 'v', .valueName = "QUANTITY",
       .help = "A field or a formula, such as T or \"w'T'\"", .place = Custom)
OPTION((Names), definitions, .name = "define", .valueName = "NAME=FORMULA",
       .help = "Names a formula for the others to use", .place = Custom)

// Several runs.
OPTION((Repeated<RunFiles>), runs, .name = "run", .valueName = "NAME=FILE",
       .help = "A named run to analyse beside the others: a file, a folder or a quoted pattern", .label = "Add run",
       .analyses = ~only(Field), .place = Custom)
OPTION((std::string), minus, .name = "minus", .valueName = "NAME", .help = "Subtracts this run's result from each other's",
       .label = "Subtract", .analyses = ~only(Field), .place = Custom)

// New axes.
OPTION((Setting<LevelList>), levels, .name = "levels", .valueName = "QUANTITY=VALUES",
       .help = "Interpolates to height=100:5000:100, depth=5,20 or any quantity; without values, to round ones",
       .label = "Levels", .hint = "the model's", .place = Common, .offers = Offers::Levels, .needs = Needs::Columns)
OPTION((Setting<LevelList>), layers, .name = "layers", .valueName = "QUANTITY=EDGES",
       .help = "Averages within layers, such as sigma0=24:28:0.5, so that integrals add up exactly", .label = "Layers",
       .hint = "none", .place = Common, .isRare = true, .offers = Offers::Levels, .needs = Needs::Columns)
OPTION((Setting<PathCorners>), path, .name = "path", .valueName = "X,Y:X,Y",
       .help = "A section along this line, in longitude and latitude where the grid has them", .label = "Path",
       .hint = "drag it on the Field tab", .place = Common, .needs = Needs::Plane)

// How to read the files.
OPTION((Setting<AxisRoles>), axes, .name = "axes", .valueName = "ROLES",
       .help = "Roles of the dimensions in the order of 'info', such as time,z,y,x", .label = "Axis roles",
       .hint = "from the file; or such as time,z,y,x", .place = Reading, .describesFiles = true, .isRare = true)
OPTION((Setting<AxisHalos>), halo, .name = "halo", .valueName = "HALO",
       .help = "Stored cells to drop: auto (default), 3, or x=3,y=3,z=1:2", .label = "Halo", .place = Custom,
       .describesFiles = true)
OPTION((Repeated<FieldPlacement>), locations, .name = "location", .valueName = "NAME=CCF",
       .help = "Centre or face along x, y and z, such as w=ccf", .place = Custom, .describesFiles = true)
OPTION((Setting<AxisList>), periodic, .name = "periodic", .valueName = "AXES",
       .help = "The periodic axes, or none; overrides the file", .label = "Wraps", .place = Custom,
       .describesFiles = true)
OPTION((Names), grids, .name = "grid", .valueName = "FILE",
       .help = "A file of coordinates, areas, masks or thicknesses; none keeps one beside the data from being used",
       .label = "Grid files", .hint = "found beside the data; or none", .place = Reading, .isPath = true,
       .describesFiles = true, .isRare = true)
OPTION((std::string), library, .name = "library", .valueName = "FILE",
       .help = "Your own named quantities, one 'name = formula' a line", .label = "Own quantities",
       .hint = "a file of name = formula lines", .place = Reading, .isPath = true, .describesFiles = true,
       .isRare = true)

// Which points count, and how much.
OPTION((Repeated<AxisChoices>), select, .name = "select", .valueName = "AXIS=PART",
       .help = "time=-1, z=2:10, z=@-25, time=@0:@24h, time=@2008-03-01 or z=@-8,@-20; @ marks a coordinate", .label = "Select",
       .place = Custom)
OPTION((Setting<AxisList>), over, .name = "over", .valueName = "AXES",
       .help = "The axes to average, or none (default: the horizontal ones that are not transformed)",
       .analyses = ~only(Fft, Fmap, Modes), .place = Custom)
OPTION((Setting<AxisList>), primesAbout, .name = "primes-about", .valueName = "AXES",
       .help = "The axes of the mean that a prime departs from", .label = "Primes about", .hint = "the averaged axes",
       .place = Common, .isRare = true, .offers = Offers::Axes)
OPTION((std::string), weights, .name = "weights", .valueName = "WEIGHTS",
       .help = "auto (default: cell sizes and the land mask), none, a quantity, FILE or FILE:FIELD",
       .label = "Weights", .suggestions = "auto|none", .place = Common, .isRare = true, .offers = Offers::Quantities)
OPTION((Setting<Choice<Walls, "full|half">>), walls, .name = "walls", .valueName = "WEIGHT",
       .help = "The weight of faces on a wall", .label = "Wall faces", .place = Common, .isRare = true,
       .needs = Needs::Faces)
OPTION((std::string), mask, .name = "mask", .valueName = "QUANTITY",
       .help = "Keeps the points where it is non-zero, also for primes; also FILE or FILE:FIELD", .label = "Mask",
       .hint = "a field or a condition", .place = Common, .offers = Offers::Quantities)
OPTION((std::string), where, .name = "where", .valueName = "CONDITION",
       .help = "Averages only where it holds, and adds the fraction kept", .label = "Where", .hint = "such as w' > 0",
       .place = Common, .isRare = true)
OPTION((Setting<ExtraStatistics>), stats, .name = "stats", .valueName = "LIST", .help = "Adds any of these",
       .label = "Standard deviation|Minimum|Maximum|Count", .analyses = only(Profile))

// What a figure draws beside the numbers.
OPTION((Setting<Choice<Projection, "auto|lonlat|equal-earth|mercator|north-polar|south-polar|none">>), projection,
       .name = "projection", .valueName = "MAP",
       .help = "How a figure draws longitudes and latitudes; none draws the grid's own axes, with any halo",
       .label = "Projection", .analyses = only(Field, Profile, Modes, Fmap), .needs = Needs::Geography)
OPTION((std::string), contours, .name = "contours", .valueName = "QUANTITY",
       .help = "Draws the contours of another quantity over maps and sections", .label = "Contours", .hint = "none",
       .analyses = only(Field, Profile), .offers = Offers::Quantities)
OPTION((Setting<VectorParts>), arrows, .name = "arrows", .valueName = "U,V",
       .help = "Draws a vector over the first map, from its components across and up that map", .label = "Arrows",
       .hint = "none", .analyses = only(Field, Profile), .offers = Offers::Vectors, .needs = Needs::Plane)

// Transforms.
OPTION((Setting<AxisList>), along, .name = "along", .valueName = "AXES", .help = "The axes to transform",
       .analyses = only(Spectrum, Fft), .place = Custom)
OPTION((bool), radial, .name = "radial", .help = "Sums over rings of equal wavenumber",
       .label = "Radial: sum over rings", .analyses = only(Spectrum))
OPTION((Setting<Choice<PerLength, "axis|m|km">>), per, .name = "per", .valueName = "LENGTH",
       .help = "Wavenumbers per unit of the axis, or per length by the grid's metrics", .label = "Wavenumbers per",
       .analyses = only(Spectrum))
OPTION((bool), energy, .name = "energy", .help = "Adds half the sum of the quantities' spectra",
       .label = "Energy: half the sum", .analyses = only(Spectrum))
OPTION((std::string), cross, .name = "cross", .valueName = "QUANTITY",
       .help = "Adds the cospectrum, quadrature, coherence and phase with this", .label = "Cross with",
       .hint = "a second quantity", .analyses = only(Spectrum), .offers = Offers::Quantities)
OPTION((Setting<TaperName>), window, .name = "window", .valueName = "WINDOW",
       .help = "auto (default: none if periodic, else hann), none, hann, hamming, blackman, tukey or tukey:ALPHA",
       .label = "Window", .suggestions = TaperName::usualOnes, .analyses = only(Spectrum))
OPTION((Setting<Choice<Detrend, "mean|linear|none">>), detrend, .name = "detrend", .valueName = "TREND",
       .help = "What each line or plane loses first", .label = "Detrend", .analyses = only(Spectrum), .isRare = true)
OPTION((Setting<WholeNumber<2>>), segment, .name = "segment", .valueName = "N",
       .help = "Averages over Welch segments of N points", .label = "Welch segment", .hint = "the whole axis",
       .analyses = only(Spectrum), .isRare = true)
OPTION((Setting<OverlapAmount>), overlap, .name = "overlap", .valueName = "OVERLAP",
       .help = "Of segments: points, a fraction or a percentage (default: 50%)", .label = "Overlap", .hint = "50%",
       .analyses = only(Spectrum), .isRare = true)
OPTION((Setting<Choice<Gaps, "refuse|skip">>), gaps, .name = "gaps", .valueName = "ACTION",
       .help = "What to do with lines that have gaps", .label = "Lines with gaps", .analyses = only(Spectrum, Fft))
OPTION((bool), angular, .name = "angular", .help = "Wavenumbers in radians, not cycles",
       .label = "Angular wavenumbers", .analyses = only(Spectrum, Fft), .isRare = true)
OPTION((bool), inverse, .name = "inverse", .help = "The inverse transform", .label = "Inverse", .analyses = only(Fft))

// F maps.
OPTION((std::string), groups, .name = "groups", .valueName = "FILE",
       .help = "CSV, TSV, or PLINK .bed or .raw (default: the file's own fields and texts along the samples)",
       .label = "Table", .hint = "CSV, TSV or PLINK", .analyses = only(Fmap), .isPath = true)
OPTION((Names), columns, .name = "column", .valueName = "NAME",
       .help = "The column of groups; repeat it, or end it in *, for many (default: the only one, or every SNP)",
       .label = "Column", .suggestions = "auto", .analyses = only(Fmap), .isRare = true)
OPTION((Names), covariates, .name = "covariate", .valueName = "NAME",
       .help = "A column to allow for: numbers, labels, or factor(NAME)", .label = "Covariates",
       .hint = "such as age, sex", .analyses = only(Fmap), .isRare = true)
OPTION((Setting<ModelText>), model, .name = "model", .valueName = "FORMULA",
       .help = "A linear model, such as \"group * sex + age + factor(site)\"; 1 is the mean alone", .label = "Model",
       .hint = "such as group * sex + age", .analyses = only(Fmap), .isRare = true)
OPTION((std::string), test, .name = "test", .valueName = "TERM",
       .help = "The F of a term given all others, or of the mean; of --contrasts, all or some such as 1,2",
       .label = "F of", .hint = "a term, such as group:sex", .analyses = only(Fmap), .isRare = true)
OPTION((std::string), contrast, .name = "contrast", .valueName = "CONTRAST",
       .help = "A signed t: \"patient - control\", a slope, mean, or the number or name of one of --contrasts",
       .label = "Contrast", .hint = "such as patient - control", .analyses = only(Fmap), .isRare = true)
OPTION((std::string), within, .name = "within", .valueName = "NAME",
       .help = "The column of subjects in repeated measures: each has a mean, and shuffles stay inside them",
       .label = "Subjects", .hint = "a column, for repeated measures", .analyses = only(Fmap), .isRare = true)
OPTION((Setting<Choice<Tail, "two|greater|less">>), tail, .name = "tail", .valueName = "TAIL",
       .help = "Which signs of a contrast count", .label = "Tail", .analyses = only(Fmap))
OPTION((Setting<SmoothingWidths>), smooth, .name = "smooth", .valueName = "FWHM",
       .help = "Smooths each sample inside the mask by a Gaussian, in the axes' units: 6, or x=2,y=2",
       .label = "Smoothing", .hint = "none; or a FWHM, such as 6", .analyses = only(Fmap))
OPTION((Setting<WholeNumber<0, 10'000'000>>), permutations, .name = "permutations", .valueName = "N",
       .help = "Adds the family-wise p of N shuffles; exact if there are no more labellings", .label = "Permutations",
       .suggestions = "none|1000|5000|10000", .analyses = only(Fmap))
OPTION((Setting<ClusterForming>), cluster, .name = "cluster", .valueName = "TEST",
       .help = "Finds the clusters of voxels that pass p<0.001, score>3.1, t>3 or F>10", .label = "Clusters at",
       .suggestions = "none|p<0.01|p<0.005|p<0.001", .analyses = only(Fmap))
OPTION((bool), tfce, .name = "tfce", .help = "Adds the exact threshold-free cluster enhancement of the scores",
       .label = "TFCE", .analyses = only(Fmap))
OPTION((std::string), underlay, .name = "underlay", .valueName = "FILE",
       .help = "An image to draw under the map, on any grid, or FILE:FIELD (default: the mean)", .label = "Underlay",
       .hint = "the mean image", .analyses = only(Fmap), .isPath = true)
OPTION((Setting<Choice<Connectivity, "26|18|6">>), connectivity, .name = "connectivity", .valueName = "N",
       .help = "The neighbours of a voxel in a cluster", .label = "Neighbours", .analyses = only(Fmap), .isRare = true)
OPTION((Setting<SampleCount>), minSamples, .name = "min-samples", .valueName = "N",
       .help = "Leaves out the voxels with fewer samples than this, or than a percentage", .label = "Least samples",
       .hint = "at a voxel: 20, or 80%", .analyses = only(Fmap), .isRare = true)
OPTION((std::string), samples, .name = "samples", .valueName = "AXIS",
       .help = "The axis of the samples (default: the files, else time, else the slowest)", .label = "Sample axis",
       .hint = "the files, time, or the slowest", .analyses = only(Fmap, Modes), .offers = Offers::Axes)
OPTION((std::string), covariateTable, .name = "covariate-table", .valueName = "FILE",
       .help = "Where covariates and blocks are, if not with the groups", .label = "Second table",
       .hint = "of covariates and blocks", .analyses = only(Fmap), .isPath = true, .isRare = true)
OPTION((std::string), design, .name = "design", .valueName = "X.mat",
       .help = "FSL's design matrix, in place of a model", .label = "FSL design", .hint = "design.mat",
       .analyses = only(Fmap), .isPath = true, .isRare = true)
OPTION((std::string), contrasts, .name = "contrasts", .valueName = "C.con", .help = "The contrasts of that design",
       .label = "FSL contrasts", .hint = "design.con", .analyses = only(Fmap), .isPath = true, .isRare = true)
OPTION((bool), welch, .name = "welch", .help = "Welch's F, for unequal variances",
       .label = "Welch's F, for unequal variances", .analyses = only(Fmap), .isRare = true)
OPTION((bool), additive, .name = "additive", .help = "Takes genotypes as counts or dosages, and not as groups",
       .label = "Additive genotypes", .analyses = only(Fmap), .isRare = true)
OPTION((std::string), blocks, .name = "blocks", .valueName = "NAME",
       .help = "A column of blocks that shuffles stay inside", .label = "Blocks",
       .hint = "a column; shuffles stay inside", .analyses = only(Fmap), .isRare = true)
OPTION((bool), wholeBlocks, .name = "whole-blocks", .help = "Shuffles or flips the blocks as wholes",
       .label = "Move blocks as wholes", .analyses = only(Fmap), .isRare = true)
OPTION((bool), flipSigns, .name = "flip-signs",
       .help = "Flips the signs of residuals in place of shuffling, as tests of a mean and Welch's always do",
       .label = "Flip signs, in place of shuffling", .analyses = only(Fmap), .isRare = true)
OPTION((Setting<WholeNumber<0>>), seed, .name = "seed", .valueName = "N", .help = "Of the shuffles (default: 0)",
       .label = "Seed", .hint = "0", .analyses = only(Fmap), .isRare = true)
OPTION((Setting<MapName>), map, .name = "map", .valueName = "NAME",
       .help = "What .npy and NIfTI hold: any column, logp, mean, or thresholded: F or t where it passes (default: F, "
               "or t for a contrast). -o out_{map}.nii.gz writes them all",
       .analyses = only(Fmap), .place = Nowhere)

// Modes.
OPTION((Setting<WholeNumber<1, 1000, 10>>), modes, .name = "modes", .valueName = "N",
       .help = "How many modes to find (default: 10)", .label = "Modes", .hint = "10", .analyses = only(Modes))

// Histograms.
OPTION((Setting<BinCounts>), bins, .name = "bins", .valueName = "N[,N]",
       .help = "The number of bins (default: 64, or 40 by 40)", .label = "Bins", .hint = "64, or 40 by 40",
       .analyses = only(Histogram))
OPTION((Setting<BinRanges>), range, .name = "range", .valueName = "LOW:HIGH[,LOW:HIGH]",
       .help = "The ends of the bins (default: those of the data)", .label = "Range",
       .hint = "that of the data; or -1:1", .analyses = only(Histogram))
OPTION((std::string), meanOf, .name = "mean-of", .valueName = "QUANTITY", .help = "Adds its mean in each bin",
       .label = "Mean in each bin", .hint = "another quantity", .analyses = only(Histogram),
       .offers = Offers::Quantities)

// Where to compute.
OPTION((Setting<DeviceName>), device, .name = "device", .valueName = "DEVICE",
       .help = "auto (default), cpu, cuda or cuda:N", .label = "Device", .suggestions = "auto", .place = Common)
OPTION((Setting<WholeNumber<1, 65536>>), threads, .name = "threads", .valueName = "N",
       .help = "CPU threads (default: all)", .place = Nowhere)
OPTION((Setting<MemorySize>), memory, .name = "memory", .valueName = "SIZE",
       .help = "Limit on working memory, such as 512M (default: a quarter of the machine's)", .place = Nowhere)

// The layout of raw binary.
OPTION((Setting<RawShape>), rawShape, .name = "shape", .valueName = "N,N,N",
       .help = "Reads the files as raw binary of this shape, as NumPy would list it", .label = "Shape",
       .hint = "such as 64,256,256", .place = RawDialog, .describesFiles = true)
OPTION((Setting<RawType>), rawType, .name = "type", .valueName = "TYPE",
       .help = "Of raw binary: float32, float64, int16 and so on; >f4 or >f8 if big-endian", .label = "Type",
       .hint = "float32; or >f4 if big-endian", .place = RawDialog, .describesFiles = true)
OPTION((Setting<Choice<RawOrder, "C|F">>), rawOrder, .name = "order", .valueName = "ORDER",
       .help = "Of raw binary, with the last axis fastest or the first", .label = "Order", .place = RawDialog,
       .describesFiles = true)
OPTION((Setting<WholeNumber<0>>), rawOffset, .name = "offset", .valueName = "BYTES",
       .help = "Of raw binary: the length of a header to skip (default: 0)", .label = "Header bytes", .hint = "0",
       .place = RawDialog, .describesFiles = true)
