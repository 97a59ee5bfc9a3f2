<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ quiz }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
<title>{{ title }}</title>
<description>{{ "<p>%s</p>" % description if description }}</description>
{# Options keep their order, which can be part of the question: "If several tie, take the first". #}
<shuffle_answers>false</shuffle_answers>
<quiz_type>assignment</quiz_type>
<points_possible>{{ points }}</points_possible>
<show_correct_answers>true</show_correct_answers>
<allowed_attempts>1</allowed_attempts>
<available>false</available>
</quiz>
