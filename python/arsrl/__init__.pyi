# What `__init__.py` loads on first use.

from arsrl.corpus import read as read
from arsrl.corpus import write as write
from arsrl.corpus.event_table import events as events
from arsrl.errors import ArsrlError as ArsrlError
from arsrl.evaluation import evaluate as evaluate
from arsrl.labeler import Labeler as Labeler
from arsrl.labeler import load as load
from arsrl.labeler import train as train
from arsrl.labeling.recipe import Recipe as Recipe
from arsrl.labeling.recipe import load_recipe as load_recipe
from arsrl.sentence import Argument as Argument
from arsrl.sentence import Constituent as Constituent
from arsrl.sentence import Morphology as Morphology
from arsrl.sentence import Proposition as Proposition
from arsrl.sentence import Sentence as Sentence
from arsrl.sentence import Token as Token
