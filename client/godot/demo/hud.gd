class_name Hud
extends Control
## The standings, and one kart's lap, item and warnings.

const NEWS_SECONDS := 1.5

var target: KartstepKart3D:
	set(value):
		target = value
		target.kart_event.connect(_on_kart_event)

var _news := ""
var _news_left := 0.0

@onready var _menu: Control = %Menu
@onready var _lobby: Control = %Lobby
@onready var _standings: Label = %Standings
@onready var _progress: Label = %Progress
@onready var _item: Label = %Item
@onready var _banner: Label = %Banner


func _process(delta: float) -> void:
	_news_left -= delta
	var kart := target.get_kart() if target != null else null
	visible = kart != null and not _menu.visible and not _lobby.visible
	if not visible:
		return
	var source := target.source
	var game := source.session.get_game()
	var lines := PackedStringArray()
	for each: KartstepKart in source.get_standings():
		var result := str(each.score) if game.ranks_by_score else _clock(each.lap_start) if each.finished else ""
		lines.append("%d.  %s   %s" % [each.place, _name_of(each), result])
	_standings.text = "\n".join(lines)
	_progress.text = _clock(game.time_left if game.time_left >= 0.0 else source.state.time)
	if source.state.layout == Kartstep.Layout.CIRCUIT:
		_progress.text += "\nLap %d/%d" % [mini(kart.laps_done + 1, source.state.laps), source.state.laps]
	_item.text = "? ? ?" if kart.roulette else _kind_name(kart.held)
	if kart.held_count > 1 and not kart.roulette:
		_item.text += " × %d" % kart.held_count
	_banner.text = _banner_for(kart, source.state)


static func _clock(seconds: float) -> String:
	var hundredths := maxi(roundi(seconds * 100.0), 0)
	return "%d:%05.2f" % [floori(hundredths / 6000.0), hundredths % 6000 / 100.0]


static func _name_of(kart: KartstepKart) -> String:
	return kart.name if not kart.name.is_empty() else "Kart %d" % (kart.index + 1)


func _kind_name(index: int) -> String:
	return target.source.kinds[index].name.capitalize() if index >= 0 else ""


func _banner_for(kart: KartstepKart, state: KartstepState) -> String:
	if state.time < 0.0:
		return str(ceili(-state.time))
	if kart.finished or kart.eliminated or state.end != Kartstep.End.NONE:
		return "Place %d of %d" % [kart.place, state.kart_count]
	if kart.wrong_way:
		return "Wrong way"
	return _news if _news_left > 0.0 else ""


func _on_kart_event(event: KartstepEvent) -> void:
	if event.kind == Kartstep.EventKind.HIT:
		_news = "Hit! " + _kind_name(event.object_kind)
		_news_left = NEWS_SECONDS
