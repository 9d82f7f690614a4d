# Every setting, with its default. Your own file needs only the settings that it changes:
#   touchline run --config venue.yaml
# Without --config, `run` reads ~/.config/touchline/config.yaml if there is one.
# A relative path is taken from the folder of the file that holds it.

device: ""                 # this box's name in events and MQTT topics; empty: the host name
data: ""                   # journal, roster library and web tokens; empty: ~/.local/share/touchline
roster: ""                 # a team sheet: CSV, xlsx, YAML or a StatsBomb line-up
models: ""                 # a folder to use in place of the shipped models

source:
  video: ""                # /dev/v4l/by-id/..., csi:0, a URL or a file; empty: the first camera
  listen: false            # wait for the URL to be pushed to us, as OBS does
  height_px: 1080          # the most asked of a camera, or of an HLS playlist
  fps: 30                  # the most asked of a camera
  microphone: ""           # part of its name, or "default"; empty: the source's own sound
  microphone_is_feed: false  # it is a capture stick's own sound, so the display may play it
  microphone_delay_s: 0.0  # added to the microphone's times, to put it in step with the picture
  hardware_decoder: true   # use the board's H.264 decoder if it works
  sound_track: ""          # a language such as eng, or a number from 1; empty: the picture's main sound
  programme: ""            # its number, where a stream carries several; empty: the first with a picture
  ca_file: ""              # trust this certificate or authority for the stream; empty: the system's

players:
  min_confidence: 0.7      # a number less sure than this is not reported
  looks_per_s: 30.0        # the average budget of torsos searched for a number
  searches_per_s: 3.0      # the average budget of frames searched for people; a close shot costs less
  search_height_px: 270    # the size of that search; people under 14 px there are missed
  strategy: strided        # where it looks: strided, full, or one 480x272 tile by motion, kit or learned
  wide_strategy: motion    # the same for a second search, twice as large, when the people are specks
  wide_after_s: 5.0        # how long a shot stays wide before that search begins
  wide_tiles_per_s: 5.0    # its budget, in 480x272 tiles

sport:
  model: ""                # a model from `touchline train sport`; empty: the shipped one

highlights:
  sensitivity: 0.5         # from 0 (only the biggest moments) to 1 (many)
  model: ""                # a model from `touchline train highlights`; empty: the shipped ones
  lead_in_s: 8.0           # how long before the excitement a highlight starts

chat:
  source: ""               # a chat log, "mqtt" for the chat topic, or twitch:CHANNEL
  offset_s: 0.0            # added to every message's time
  irc_server: ircs://irc.chat.twitch.tv:6697

clips:
  folder: ""               # where highlight clips go; empty: none are written
  quota_mb: 4000           # past this, the oldest of Touchline's own clips there are deleted
  ring_mb: 400             # the most memory kept for recent packets

match:
  idle_h: 4.0              # a match that nobody ended closes after this many hours with no feed

guide:
  source: ""               # an XMLTV file or URL, plain or gzipped
  channel: ""              # its id or display name
  timezone: ""             # for a guide whose times name none, such as Asia/Shanghai
  extra_time_min: 45       # how long a match's rosters outlast its slot in the guide

sportsdb:
  url: https://www.thesportsdb.com/api/v1/json
  key: "123"               # the public key; or set TOUCHLINE_SPORTSDB_KEY

journal:
  limit_mb: 500            # past this, the oldest events are dropped, delivered ones first

mqtt:
  url: ""                  # mqtt://[USER:PASSWORD@]HOST:PORT, or mqtts:// for TLS; empty: off
  password_file: ""        # or set TOUCHLINE_MQTT_USER and TOUCHLINE_MQTT_PASSWORD
  ca_file: ""              # trust this authority for mqtts://; empty: the system's
  commands: false          # obey the command topic
  home_assistant: true     # announce sensors under homeassistant/

web:
  address: 127.0.0.1:8080  # HOST:PORT or "off". Off loopback, every request needs a token

display:
  enabled: false
  fullscreen: true
  names: both              # here and in --out-video: tags over heads, cards, both or none
  size: 1.0                # of tags, cards and the scoreboard, from 0.5 to 3
  most_tags: 12            # at once; the largest players come first
  scoreboard: auto         # draw our own: auto (when the operator keeps the score), always or never
  side: left               # where name cards go, here and in --out-video: left or right
  font: ""                 # a TrueType file; empty: the first system font that has the name's letters
