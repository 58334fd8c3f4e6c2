import click

from assessments.cli.site import listen, open_site, server_options


@click.command("serve")
@server_options
def command(host: str, port: int, processes: int) -> None:
    """Migrate the database and serve. Without REDIS_URL, a worker runs inside the process."""
    open_site()
    from assessments.site import server

    listener = listen(host, port)
    click.echo(f"simgrade is serving on {server.address_of(listener)}")
    server.serve(listener, processes=processes)
