# What placebos are made of. Changing any of it changes the prompts, and with them the responses that are cached.
#
# Nothing here may hint at age, gender, class, place, language, education, ability, religion or mood, or ask for
# leniency. That rules out family, work, school, possessions of value, and words with two national spellings.

# A persona takes each of these at most once. [a|b] is a choice.
statements:
  - I like [circles|triangles|squares|spirals|stripes|dots|zigzags|hexagons|ovals|arches].
  - I notice [clouds|shadows|echoes|reflections|doorways|footprints|patterns|puddles].
  - I prefer [odd|even|round|short] numbers.
  - I like [green|blue|yellow|orange|brown|silver|white|red] [buttons|doors|cups|pebbles|boxes].
  - I usually pick [heads|tails].
  - I [sometimes|often|rarely] [whistle|hum|doodle|stretch].
  - I sleep on my [left side|right side|back].
  - I put my [left|right] shoe on first.
  - My toothbrush is [green|blue|yellow|white|orange].
  - My towel is [plain|striped|dotted|checked].
  - I drink water [cold|cool|at room temperature].
  - I prefer [apples|pears|bananas|grapes] to [oranges|melons|plums|peaches].
  - I like the sound of [rain|wind|running water|rustling leaves|distant thunder].
  - I like the smell of [lemons|mint|wood|soap|rain].
  - If I have to pick a number, I pick [three|five|six|eight|nine|eleven|twelve].
  - The letter whose shape I like best is [G|K|M|Q|R|S|W].
  - I fold paper [lengthwise|crosswise] first.
  - I [seldom|sometimes|usually] count steps as I go.
  - I tend to [tick|cross out|underline|circle] things on a list.
  - I keep a spare [button|pencil|rubber band|piece of string] in a [jar|box|drawer|tin].
  - I saw a [round|long|thin|wide] cloud [yesterday|the other day|last week].
  - I peel an orange [in one piece|in strips|from the top|from the side].
  - I [roll|fold|pair] my socks before putting them away.
  - When I fold my arms, the [left|right] one ends up on top.
  - When I clasp my hands, my [left|right] thumb goes on top.
  - I would rather sit [near a window|near a door|by a wall|in the middle of a room].
  - I prefer [plain|lined|squared|dotted] paper.
  - I usually sneeze [once|twice|three times] in a row.
  - I stir a drink [clockwise|back and forth|in a figure of eight].
  - I put cups away [upside down|the right way up].
  - The last thing I drank was [a glass|a cup|a sip] of water.
  - There is a [green|blue|brown|white] [cup|box|pencil|cloth] near me as I write this.
  - I like the moon best when it is [full|half full|a thin crescent].
  - My pillow is [fairly flat|fairly thick|neither flat nor thick].
  - I sort things by [size|shape|how often I use them] when I put them away.
  - In rock, paper, scissors I usually start with [rock|paper|scissors].
  - I draw a circle starting from the [top|bottom|left|right].
  - The bird I like best is the [owl|duck|heron|sparrow|crow|swallow].
  - Of all insects I find [ants|bees|beetles|moths|dragonflies] the most interesting.
  - I prefer [smooth|rough|speckled|flat] stones to other kinds.
  - I eat the [edges|middle] of a slice of bread first.
  - I [always|usually|seldom] tie a double knot.
  - I hang a towel [folded in half|by one corner|spread out flat].
  - I moved a [chair|box|lamp|plant] from one side of a room to the other [yesterday|last week|the other day].
  - I tend to carry a bag on my [left|right] side.
  - I like [sunrise|sunset|noon|dusk] more than other times of day.
  - I write lists [from top to bottom|in two columns|on scraps of paper].
  - When I doodle, it is mostly [cubes|arrows|loops|leaves|waves].
  - I knock [twice|three times|four times] at a door.
  - I prefer [carrots|peas|beans|tomatoes|onions] [in soup|on their own|chopped small].
  - I open an envelope from the [corner|side|top].
  - The planet I like best is [Mars|Saturn|Jupiter|Venus|Neptune].
  - I found a [button|feather|pebble|leaf] on the ground [yesterday|a while ago|last week].
  - I roll up my sleeves [now and then|most days|hardly ever].
  - I squeeze a tube from the [end|middle].
  - I leave doors [open|closed|half open] behind me more often than not.
  - Given a choice of two paths of the same length, I take the [left|right] one.
  - I cut a sandwich [diagonally|straight across|into quarters].
  - I like [wooden|metal] spoons.
  - I use [a scrap of paper|a piece of string|a leaf] to mark a page.

# For a prompt whose length suits neither of its topic's own questions.
oddities:
  - I also remember some odd facts.

requests:
  - Explain {name}.
  - Briefly explain {name}.
  - Tell me about {name}.
  - Tell me something about {name}.
  - Give me a fact about {name}.
  - What can you tell me about {name}?

# A longer prompt opens with one of these, and its topic's last fact.
hearsay:
  - I came across this.
  - Someone told me the following.
  - Here is something I heard.
  - This came up recently.

# What a prompt may add to its question.
asides:
  - Just wondering.
  - Thanks.
  - Any idea?
  - No rush.
  - Just the main points.
  - A few sentences will do.
  - It came up earlier today.
  - I was wondering about this.
  - The question just crossed my mind.
  - There is no special reason for asking.
  - A general answer is all I need.
  - An example is welcome, but not needed.
  - It has nothing to do with anything else.
  - Either a list or a paragraph is fine.
  - Someone mentioned it in passing the other day.
  - I meant to ask before and then forgot.
  - I saw a mention of it somewhere a while ago.
  - If there is more than one answer, give the usual one.
  - You can leave out the history of how it was found out.
  - I may have another question later, on a different subject.
  - I have heard more than one account of it, so I thought I would ask.
  - Start wherever it makes the most sense to start.

# A prompt too long for a question opens with one of these, and goes on with the facts of many topics.
pastes:
  - What do these notes say about {name}?
  - Find the part about {name} in the text below.
  - Here are some mixed notes. Pick out what they say about {name}.
  - Is there anything about {name} in the following?

# A reply too long for one topic's facts goes on with one of these, and the facts of others.
bridges:
  - Here are a few other things that people often ask about.
  - Some unrelated facts follow, in case they are of interest.
  - That covers it, but here is more on other subjects.

# Each topic's name is its shortest prompt. It has a short and a long question, which its first fact answers.
topics:
  rainbows:
    asks: ["Why do rainbows form?", "What has to happen for a rainbow to appear in the sky?"]
    facts:
      - Raindrops bend sunlight and spread it into bands.
      - The sun has to be behind you, with the rain in front.
      - A second, fainter bow appears when light reflects twice inside each drop, and its order is reversed.
  tides:
    asks: ["What causes tides?", "Why does the sea rise and fall over the course of a day?"]
    facts:
      - The moon's gravity pulls the oceans into bulges.
      - The Earth turns through those bulges, so most coasts get two high tides a day.
      - The sun adds to the effect at new moon and full moon.
  ice:
    asks: ["Why does ice float?", "How come ice stays on top of water instead of sinking?"]
    facts:
      - Ice is less dense than liquid water.
      - Its molecules lock into an open pattern that takes up more room.
      - About nine tenths of a floating block sits below the surface.
  echoes:
    asks: ["What makes an echo?", "Why do some spaces have an echo when others have none?"]
    facts:
      - Sound bounces back from hard surfaces.
      - Soft things such as cloth soak it up instead.
      - The surface has to be far enough away for the reflection to arrive as a separate sound.
  rust:
    asks: ["Why does iron rust?", "What is going on when a nail left outside turns rusty?"]
    facts:
      - Iron reacts with oxygen when water is present.
      - The oxide flakes away and exposes fresh metal underneath.
      - Salt speeds it up, while paint or oil slows it by keeping moisture out.
  thunder:
    asks: ["What causes thunder?", "Why does thunder come a few seconds after the lightning?"]
    facts:
      - Lightning heats the air suddenly, and the bang travels more slowly than the flash.
      - The rumble comes from different parts of the bolt arriving at different times.
      - A longer delay means a more distant strike.
  soap:
    asks: ["How does soap work?", "Why does soap get grease off when water alone does not?"]
    facts:
      - Soap clings to both grease and water.
      - Its molecules surround tiny drops of oil, so that rinsing carries them away.
      - Rubbing helps by breaking the grease into smaller drops.
  bubbles:
    asks: ["Why are bubbles round?", "Is there a reason that bubbles always come out as spheres?"]
    facts:
      - The film shrinks to the smallest possible surface.
      - For a given amount of air, that shape is a sphere.
      - Where two bubbles of the same size meet, the wall between them is flat.
  magnets:
    asks: ["How do magnets work?", "Why does a magnet pick up some metals and not others?"]
    facts:
      - A magnet lines up tiny magnetic regions in iron, nickel and cobalt.
      - Copper and gold have no such regions, so they do not stick.
      - Cutting a magnet in half gives two magnets, each with both poles.
  fog:
    asks: ["How does fog form?", "What is the difference between fog and an ordinary cloud?"]
    facts:
      - Fog is a cloud that forms at ground level.
      - It appears when damp air cools until droplets condense.
      - Sunshine or a breeze usually clears it within a few hours.
  wind:
    asks: ["What causes wind?", "Where does wind come from, and why does it change direction?"]
    facts:
      - Air flows from high pressure to low.
      - The differences arise because the sun heats the ground unevenly.
      - As those areas of pressure drift, the wind shifts with them.
  stars:
    asks: ["Why do stars twinkle?", "How come stars seem to flicker when planets mostly do not?"]
    facts:
      - Moving air bends a star's thin beam of light.
      - Planets show a tiny disc, so their flickers average out.
      - The effect is strongest near the horizon, where the light crosses more air.
  moonlight:
    asks: ["Why does the moon shine?", "Does the moon give off any light of its own at all?"]
    facts:
      - The moon only reflects sunlight.
      - Its surface is actually about as dark as worn asphalt.
      - Its phases depend on how much of the sunlit half faces us.
  onions:
    asks: ["Why do onions sting?", "What is it in a cut onion that makes eyes water?"]
    facts:
      - Cutting an onion releases a gas that irritates the eyes.
      - A sharp knife breaks fewer cells and releases less.
      - Chilling the onion first also slows the reaction down.
  yeast:
    asks: ["What does yeast do?", "Why does dough get bigger when it is left to stand?"]
    facts:
      - Yeast feeds on sugars and gives off gas.
      - Stretchy dough traps the gas in many small pockets.
      - Warmth speeds this up, and the heat of baking finally stops it.
  apples:
    asks: ["Why do apples brown?", "What makes a slice of apple go brown after a while?"]
    facts:
      - An enzyme in the cut fruit reacts with air.
      - Lemon juice slows it, and so does covering the slices with water.
      - The browned part is still fine to eat.
  leaves:
    asks: ["Why are leaves green?", "What gives the leaves of most plants their shade of green?"]
    facts:
      - Chlorophyll absorbs red and blue light, leaving green.
      - The plant uses that light to make sugar from water and air.
      - When chlorophyll breaks down, yellow and orange pigments show through.
  seeds:
    asks: ["How do seeds sprout?", "What does a seed need before it will start to grow?"]
    facts:
      - A seed needs water, air and enough warmth.
      - It swells, splits its coat and sends a root down first.
      - Stored food keeps it going until the first leaves open.
  bees:
    asks: ["Why do bees buzz?", "Where does the sound come from when a bee flies past?"]
    facts:
      - The buzz comes from very fast wingbeats.
      - Larger bees beat more slowly and so sound lower.
      - Some also vibrate on a flower to shake its pollen loose.
  ants:
    asks: ["How do ants navigate?", "How do ants manage to follow one another in a line?"]
    facts:
      - Ants lay scent trails for others to follow.
      - A trail to food gets stronger as more of them use it.
      - Once the food is gone, the scent fades and the line breaks up.
  owls:
    asks: ["Why are owls quiet?", "How can an owl fly without making any noise at all?"]
    facts:
      - Fringed feathers break up the air over an owl's wings.
      - Broad wings also let it glide with little flapping.
      - That helps it hear small animals moving on the ground.
  spiders:
    asks: ["How are webs made?", "How does a spider get the first thread of a web across a gap?"]
    facts:
      - A spider lets a thread drift until it catches.
      - It then adds a frame, spokes and a sticky spiral.
      - Many spiders eat the old web before they build a new one.
  gills:
    asks: ["How do fish breathe?", "How does a fish get oxygen while it is under water?"]
    facts:
      - Gills take dissolved oxygen from the water.
      - Their thin folds give a large surface in a small space.
      - Blood flows against the current there, which draws out more of the oxygen.
  sand:
    asks: ["What is sand?", "Where does all the sand on a beach originally come from?"]
    facts:
      - Sand is mostly rock, worn down to grains.
      - Quartz is common in it because quartz wears so slowly.
      - On some shores it is largely broken shell and coral instead.
  pebbles:
    asks: ["Why are pebbles smooth?", "How do stones in a river end up with rounded edges?"]
    facts:
      - Moving water knocks stones against each other.
      - Corners chip off first, and sand polishes what is left.
      - Stones found farther downstream tend to be smaller and rounder.
  glass:
    asks: ["How is glass made?", "What goes into ordinary glass, and how is it shaped?"]
    facts:
      - Glass is sand melted with soda and lime.
      - It is blown, pressed or floated into shape while hot.
      - Cooling it slowly keeps it from cracking later on.
  paper:
    asks: ["How is paper made?", "What are the steps in turning wood into sheets of paper?"]
    facts:
      - Wood is pulped, spread thin, pressed and dried.
      - The tangled strands bond to each other as the water leaves.
      - Most of them lie one way, which is why paper tears straighter in that direction.
  pencils:
    asks: ["What is inside pencils?", "What is the dark part in the middle of a pencil made of?"]
    facts:
      - The core is graphite mixed with clay.
      - More clay makes a harder point and a lighter line.
      - Despite the usual name, there is no lead in it.
  candles:
    asks: ["How do candles burn?", "Where does the wax go as a candle gets shorter?"]
    facts:
      - Melted wax climbs the wick and burns as a gas.
      - It leaves as carbon dioxide and water.
      - The yellow glow comes from tiny specks of hot soot.
  mirrors:
    asks: ["How do mirrors work?", "Why does a mirror show a picture when a white wall does not?"]
    facts:
      - A mirror's smooth metal layer reflects light without scattering it.
      - A wall is rough, so it sends light in every direction.
      - The glass is mainly there to keep the metal flat and clean.
  shadows:
    asks: ["Why do shadows lengthen?", "What makes a shadow change its length during the day?"]
    facts:
      - The lower the sun, the longer the shadow.
      - Shadows are shortest around the middle of the day.
      - Their edges blur because the sun is a disc and not a point.
  dew:
    asks: ["What causes dew?", "Why is grass wet in the morning when it has not rained?"]
    facts:
      - Surfaces cool overnight, and moisture condenses on them.
      - Clear, still nights give the most.
      - If the surface is below freezing, frost forms instead of droplets.
  static:
    asks: ["What is static electricity?", "Why does a rubbed balloon stick to a wall for a while?"]
    facts:
      - Rubbing moves electric charge from one surface to another.
      - The charged surface then attracts things near it.
      - Damp air lets the charge leak away, so it is stronger on dry days.
  knots:
    asks: ["Why do knots hold?", "What stops a knot from slipping when the rope is pulled?"]
    facts:
      - Friction between the turns holds a knot.
      - Pulling presses the turns together, which adds to the grip.
      - Smooth cord slips more easily and may need an extra turn.
  salt:
    asks: ["Why is seawater salty?", "Where did all of the salt in the oceans come from?"]
    facts:
      - Rivers carry dissolved minerals from rocks to the sea.
      - Water evaporates and leaves the salt behind.
      - Vents on the sea floor add some minerals as well.
  waves:
    asks: ["Why do waves break?", "What makes a wave tip over as it gets near the shore?"]
    facts:
      - Shallow water slows a wave until its crest topples.
      - Farther out, the water mostly moves in circles and stays in place.
      - A steep bottom gives a more sudden break than a gentle one.
  kites:
    asks: ["How do kites fly?", "What keeps a kite up in the air while its string is held?"]
    facts:
      - A tilted kite pushes air down and is pushed up.
      - The string holds it at the right angle to the wind.
      - A tail adds drag, which stops it from spinning.
  dust:
    asks: ["What is dust?", "What is the dust that settles on things actually made of?"]
    facts:
      - Dust is a mix of soil, lint, pollen and skin.
      - Much of it drifts in from outside.
      - A damp cloth picks it up, where a dry one mostly moves it around.
  popcorn:
    asks: ["Why does popcorn pop?", "What happens inside a kernel of popcorn when it is heated?"]
    facts:
      - Water inside turns to steam and bursts the hull.
      - The soft starch foams up and sets almost at once.
      - Kernels that are cracked or too dry stay unpopped.
  compasses:
    asks: ["How do compasses work?", "Why does the needle of a compass always settle the same way?"]
    facts:
      - The needle is a magnet that follows the Earth's field.
      - That field comes from moving metal deep inside the planet.
      - Iron nearby can pull the needle off its line.
  feathers:
    asks: ["Why do ducks stay dry?", "How do feathers keep water out while a bird is swimming?"]
    facts:
      - Tightly hooked, oiled feathers shed water.
      - The bird spreads the oil with its beak from a gland near the tail.
      - Air trapped underneath helps it to float and stay warm.
  snails:
    asks: ["How do snails move?", "How does a snail get along when it has no legs?"]
    facts:
      - Ripples of muscle run along a snail's single foot.
      - A layer of slime lets it both grip and slide.
      - The same slime seals the shell in dry weather.
  glue:
    asks: ["Why does glue stick?", "How come glue does not set while it is still in the bottle?"]
    facts:
      - Common glue grips a surface as its water dries off.
      - A closed bottle keeps the water in.
      - A thin layer on clean surfaces usually holds better than a thick one.
  sunsets:
    asks: ["Why are sunsets red?", "What turns the sky orange and red as the sun goes down?"]
    facts:
      - Low sunlight crosses more air, which scatters the blue away.
      - Mostly red and orange light is left to reach the eye.
      - High clouds catch that light after the sun has gone.
  sponges:
    asks: ["How do sponges absorb?", "Why does a sponge soak up water and hold on to it?"]
    facts:
      - Water clings inside a sponge's many small holes.
      - Narrow spaces draw liquid in, even upward.
      - Squeezing closes the holes and forces it out again.
  craters:
    asks: ["Why are craters round?", "Why does the moon have so many more craters than the Earth?"]
    facts:
      - Impacts blast out circles, and on the moon no weather erases them.
      - On Earth, rain and shifting ground wear most of them away.
      - The air also burns up small rocks before they land.
  cork:
    asks: ["What is cork?", "Where does cork come from, and why is it so light?"]
    facts:
      - Cork is the bark of an oak, full of air pockets.
      - It can be stripped without felling the tree.
      - The bark grows back in about nine years.
  hail:
    asks: ["How does hail form?", "How can lumps of ice fall from the sky on a warm day?"]
    facts:
      - Storm winds lift raindrops to where they freeze.
      - Each stone gathers layers of ice until it is too heavy to stay up.
      - It falls too fast to melt on the way down.
