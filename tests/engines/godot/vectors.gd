extends "res://trial.gd"
## Replays test vectors, and gives the largest gap in each file, as a share of what is allowed.


func run() -> Dictionary:
	var seen := {}
	for file in DirAccess.get_files_at("res://out/vectors"):
		if file.ends_with(".csv"):
			seen[file] = _worst_gap(file)
	return seen


func _worst_gap(file: String) -> Dictionary:
	var preset := "res://out/%s.json" % file.get_basename().get_basename()
	var controller := AnimtuneController.open(preset, file.get_basename().get_extension())
	var table := FileAccess.open("res://out/vectors/" + file, FileAccess.READ)
	var header := table.get_csv_line()
	var result := {"gap": 0.0, "steps": 0}
	while table.get_position() < table.get_length():
		var cells := table.get_csv_line()
		var inputs := {}
		for column in header.size():
			if header[column].begins_with("in.") and cells[column] != "":
				inputs[header[column].trim_prefix("in.")] = float(cells[column])
			elif header[column] == "ground":
				controller.give_ground(Array(cells[column].split(" ", false)).map(_height))
		var outputs := controller.step(inputs, float(cells[0]))
		for column in header.size():
			if header[column].begins_with("out."):
				var gap := absf(outputs[header[column].trim_prefix("out.")] - float(cells[column]))
				gap = minf(gap, absf(1.0 - gap)) if header[column].ends_with("phase") else gap
				result.gap = maxf(result.gap, gap / maxf(1e-3, 4e-7 * absf(float(cells[column]))))
		result.steps += 1
	return result


func _height(word: String) -> float:
	return NAN if word == "none" else float(word)
