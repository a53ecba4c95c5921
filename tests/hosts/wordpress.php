<?php
// Prints the HTML on standard input as WordPress saves it for an author.
define('ABSPATH', $argv[1] . '/');
define('WPINC', 'wp-includes');
foreach (['compat', 'plugin', 'load', 'functions', 'formatting', 'kses'] as $name) {
    require ABSPATH . WPINC . "/$name.php";
}
echo wp_kses_post(stream_get_contents(STDIN));
