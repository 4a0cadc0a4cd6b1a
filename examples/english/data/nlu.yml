# Training data for a small English bot.
# This data is model-written and model-labelled.
version: "3.1"

nlu:
  - intent: greet
    examples: |
      - hello
      - hi there
      - hey
      - good morning
      - good evening
      - hiya
      - hello, anyone there?
      - hey, how's it going
      - morning!
      - hi, nice to meet you
      - howdy
      - hey, I'm back

  - intent: goodbye
    examples: |
      - bye
      - goodbye
      - see you later
      - talk to you soon
      - good night
      - I have to go now
      - catch you later
      - that's all, bye
      - take care
      - see ya
      - I'm off
      - bye for now

  - intent: ask_weather
    examples: |
      - what's the weather like in [London](city)
      - will it rain [tomorrow](date)
      - is it cold in [Chicago](city) [today](date)
      - forecast for [Paris](city) [this weekend](date)
      - do I need an umbrella [tonight](date)
      - how hot is it in [New York](city)
      - weather in [Tokyo](city) on [Friday](date)
      - is it going to snow in [Denver](city) [next week](date)
      - what's the temperature outside
      - [Berlin](city) weather [tomorrow](date) please
      - will it be sunny on [Saturday](date)
      - how windy is [San Francisco](city) [today](date)
      - tell me the forecast
      - any storms expected in [Miami](city) on [Monday](date)
      - should I bring a coat to [Boston](city)
      - is it raining in [Seattle](city)
      - check [tomorrow](date)'s weather for [Madrid](city)
      - how humid will [Singapore](city) be on [June 3](date)
      - what's the weather in [NYC]{"entity": "city", "value": "New York"} [tonight](date)
      - how warm does it get in [Sydney](city) [this week](date)

  - intent: book_flight
    examples: |
      - book a flight from [London]{"entity": "city", "role": "departure"} to [Paris]{"entity": "city", "role": "destination"}
      - I need to fly to [Tokyo]{"entity": "city", "role": "destination"}
      - find me a flight from [Boston]{"entity": "city", "role": "departure"} to [Chicago]{"entity": "city", "role": "destination"}
      - get me a plane ticket to [New York]{"entity": "city", "role": "destination"}
      - any flights out of [Seattle]{"entity": "city", "role": "departure"}
      - I want to go to [Rome]{"entity": "city", "role": "destination"} from [Berlin]{"entity": "city", "role": "departure"}
      - [Madrid]{"entity": "city", "role": "departure"} to [Lisbon]{"entity": "city", "role": "destination"}, one way
      - book me a flight
      - fly me from [San Francisco]{"entity": "city", "role": "departure"} to [Denver]{"entity": "city", "role": "destination"}
      - I'm in [Dublin]{"entity": "city", "role": "departure"} and need a flight to [London]{"entity": "city", "role": "destination"}
      - cheapest airfare to [Sydney]{"entity": "city", "role": "destination"} please
      - leaving [Chicago]{"entity": "city", "role": "departure"}, landing in [Miami]{"entity": "city", "role": "destination"}
      - reserve two seats to [Berlin]{"entity": "city", "role": "destination"} departing from [Oslo]{"entity": "city", "role": "departure"}
      - is there a direct flight from [Paris]{"entity": "city", "role": "departure"} to [Singapore]{"entity": "city", "role": "destination"}
      - I'd like to buy a plane ticket
      - round trip from [NYC]{"entity": "city", "role": "departure", "value": "New York"} to [Los Angeles]{"entity": "city", "role": "destination"}
      - show flights leaving from [Toronto]{"entity": "city", "role": "departure"}
      - can you get me to [Boston]{"entity": "city", "role": "destination"} from [Denver]{"entity": "city", "role": "departure"} by air
      - a ticket from [Tokyo]{"entity": "city", "role": "departure"} to [Seoul]{"entity": "city", "role": "destination"} please
      - I have to catch a plane to [Seattle]{"entity": "city", "role": "destination"}
      - business class from [Los Angeles]{"entity": "city", "role": "departure"} to [Madrid]{"entity": "city", "role": "destination"}
      - flights to [Toronto]{"entity": "city", "role": "destination"} out of [Miami]{"entity": "city", "role": "departure"}

  - intent: play_music
    examples: |
      - play some [jazz](genre)
      - put on some music
      - I want to hear [rock](genre)
      - can you play [classical](genre) music
      - play a song
      - some [hip hop](genre) please
      - I'm in the mood for [blues](genre)
      - shuffle my [pop](genre) playlist
      - let's listen to [country](genre)
      - start some [electronic](genre) tracks
      - play something I can dance to
      - throw on a bit of [reggae](genre)
      - give me some [heavy metal](genre)
      - queue up [folk](genre) songs
      - turn the music on
      - switch to [jazz](genre) music
      - I'd love some [soul](genre) right now

  - intent: set_timer
    examples: |
      - set a timer for [ten minutes](duration)
      - start a [5 minute](duration) timer
      - timer for [half an hour](duration)
      - count down [30 seconds](duration)
      - set a timer
      - let me know when [an hour](duration) is up
      - give me [15 minutes](duration) on the clock
      - I need a [two hour](duration) timer
      - ping me in [20 minutes](duration)
      - start a countdown for [90 seconds](duration)
      - [three minutes](duration) for the eggs please
      - can you time [45 minutes](duration)
      - start the kitchen timer
      - wake me in [twenty minutes](duration)
      - put [1 hour 30 minutes](duration) on the timer
      - beep after [five minutes](duration)
      - new timer, [12 minutes](duration)

  - synonym: New York
    examples: |
      - NYC
